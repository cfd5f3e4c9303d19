// Draws the figures that the server put in .chart elements. Plotly loads only where one is.

const COLOURS = ["#14467a", "#c2570c", "#1a7f5a", "#8a3ffc", "#b3261e", "#007d8a", "#8a6d00", "#c2318c", "#555"];
let plotly;

function loadPlotly() {
  plotly ??= new Promise((resolve) => {
    const script = Object.assign(document.createElement("script"), { src: document.body.dataset.plotly, onload: resolve });
    document.head.append(script);
  });
  return plotly;
}

export async function drawCharts() {
  for (const source of document.querySelectorAll(".chart > script")) {
    const chart = source.parentElement;
    const { data, layout } = JSON.parse(source.textContent);
    source.remove();
    await loadPlotly();
    const common = {
      margin: { t: 10, r: 10, b: 30, l: 45 },
      colorway: COLOURS,
      dragmode: false,
      font: { family: "inherit" },
      legend: { orientation: "h", y: -0.2 },
    };
    await Plotly.newPlot(chart, data, { ...common, ...layout }, { displayModeBar: false, responsive: true });
    chart.on("plotly_click", ({ points }) => points[0].customdata && location.assign(points[0].customdata));
  }
}
