- insert:
    - id: workspace-browser
      name: dsh-workspace-browser
