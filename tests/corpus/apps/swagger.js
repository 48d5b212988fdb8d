import spec from '@readme/oas-examples/3.0/json/readme-legacy.json'
import 'swagger-ui-dist/swagger-ui.css'
import SwaggerUI from 'swagger-ui-dist/swagger-ui-bundle.js'

SwaggerUI({ dom_id: '#app', spec: { ...spec, servers: [{ url: '/api' }] }, validatorUrl: null })
