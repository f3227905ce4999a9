import type { EChartsOption, SeriesOption } from "echarts";
import { init, use as install, type ECharts } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import type { Drawing, Size } from "./kind";

install(SVGRenderer);

export interface Target {
  index: number;
  series?: number;
}

function stillOption(option: EChartsOption, fontFamily: string): EChartsOption {
  // Emphasis would try to lighten a colour that is a CSS variable.
  const still = { emphasis: { disabled: true }, progressive: 0, cursor: "inherit" };
  const series = (option.series as SeriesOption[]).map((each) => ({ ...each, ...still }) as SeriesOption);
  return { ...option, series, animation: false, textStyle: { fontFamily } };
}

/** Keeps a drawing as large as an element, on screen and on paper, and tells what is where. */
export class Surface {
  private readonly chart: ECharts;
  private readonly observer = new ResizeObserver(() => this.fit());
  private readonly printing = matchMedia("print");
  private drawing?: Drawing;
  private size: Size;
  private hovered?: Target;

  constructor(private readonly host: HTMLElement) {
    this.size = this.measure();
    this.chart = init(host, null, { renderer: "svg", ...this.size });
    this.chart.on("mousemove", ({ dataIndex, seriesIndex }) => {
      this.hovered = { index: dataIndex, series: seriesIndex };
    });
    this.chart.on("mouseout", () => (this.hovered = undefined));
    this.observer.observe(host);
    this.printing.onchange = () => this.fit();
  }

  draw(drawing: Drawing): void {
    const size = this.measure();
    if (size.width !== this.size.width || size.height !== this.size.height) {
      this.chart.clear();
      this.chart.resize(size);
    }
    [this.drawing, this.size] = [drawing, size];
    const option = stillOption(drawing.option(size), getComputedStyle(this.host).fontFamily);
    this.chart.setOption(option, { notMerge: true });
    // Where a browser prints without telling the page its new size, the picture is scaled.
    this.host.querySelector("svg")?.setAttribute("viewBox", `0 0 ${size.width} ${size.height}`);
  }

  targetAt(x: number, y: number): Target | undefined {
    const bands = this.drawing?.bands;
    if (!bands) return this.hovered;
    if (bands === "x" && !this.chart.containPixel("grid", [x, y])) return undefined;
    return { index: this.bandAt(bands === "x" ? x : y), series: this.hovered?.series };
  }

  bandAt(pixel: number): number {
    return this.chart.convertFromPixel(this.bandAxis(), pixel);
  }

  /** Where these bands start, and how far they reach, in pixels. */
  spanOf(first: number, last: number): [start: number, length: number] {
    const centreOf = (index: number) => this.chart.convertToPixel(this.bandAxis(), index);
    const step = Math.max(1, centreOf(1) - centreOf(0));
    return [centreOf(first) - step / 2, centreOf(last) - centreOf(first) + step];
  }

  dispose(): void {
    this.observer.disconnect();
    this.printing.onchange = null;
    // These two empty the element through innerHTML, which the content security policy forbids.
    const empty = () => this.host.replaceChildren();
    Object.assign(this.chart.getZr().painter, { clear: empty, dispose: empty });
    this.chart.dispose();
  }

  private bandAxis() {
    return this.drawing?.bands === "y" ? { yAxisIndex: 0 } : { xAxisIndex: 0 };
  }

  private measure(): Size {
    return { width: this.host.clientWidth, height: this.host.clientHeight };
  }

  private fit(): void {
    const { width, height } = this.measure();
    if (this.drawing && (width !== this.size.width || height !== this.size.height)) this.draw(this.drawing);
  }
}
