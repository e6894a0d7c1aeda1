// Without `validatorUrl: null`, Swagger UI may send the server's address to swagger.io.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#documentation", validatorUrl: null, tryItOutEnabled: true });
