import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community'

ModuleRegistry.registerModules([AllCommunityModule])
document.getElementById('app').innerHTML = '<h1>Stock</h1><div id="grid" style="height: 480px"></div>'
createGrid(document.getElementById('grid'), {
  rowData: Array.from({ length: 5000 }, (_, index) => ({
    sku: `SKU-${10000 + index}`,
    warehouse: ['Berlin', 'Lyon', 'Porto'][index % 3],
    stock: (index * 53) % 400,
  })),
  columnDefs: [
    { field: 'sku', filter: true, floatingFilter: true },
    { field: 'warehouse' },
    { field: 'stock', editable: true },
  ],
  onCellValueChanged: ({ data }) => post('stock', data),
})
