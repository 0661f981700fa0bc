// Small builders of a page. Text only ever enters it as text nodes.
function add(parent, tag, text, className) {
  const element = parent.appendChild(document.createElement(tag));
  if (text) element.textContent = text;
  if (className) element.className = className;
  return element;
}

function draw(parent, specification) {
  if (specification) viewOf(specification, { container: add(parent, "div"), renderer: "svg" }).runAsync();
}

const plot = (parent, chart) => draw(parent, xyChart(chart));

function section(title, explanation) {
  const element = add(document.body, "section");
  add(element, "h2", title);
  add(element, "p", explanation, "quiet");
  return element;
}

function table(parent, headings, rows) {
  const element = add(add(parent, "div", "", "scroll"), "table");
  [headings, ...rows].forEach((cells, index) => {
    const row = add(element, "tr");
    for (const text of cells.map(String)) add(row, index === 0 ? "th" : "td", text, text.length > 24 && "long");
  });
}

const plots = (parent) => add(parent, "div", "", "plots");
