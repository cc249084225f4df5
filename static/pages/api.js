// Draws the API reference, whose "Try it out" acts as the person who is logged in.

const root = /** @type {HTMLElement} */ (document.getElementById("reference"));

/** @type {any} */ (window).SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  validatorUrl: null,
  requestInterceptor: (/** @type {{headers: Record<string, string | undefined>}} */ request) => {
    request.headers["X-CSRFToken"] = root.dataset.csrf;
    return request;
  },
});
