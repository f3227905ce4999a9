import type { EChartsOption, SeriesOption } from "echarts";
import { init, use as install, type ECharts } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import type { Drawing, Size } from "./kind";

install(SVGRenderer);

export interface Target {
  index: number;
  series?: number;
}

let fontFamily: string | undefined;

function stillOption(option: EChartsOption): EChartsOption {
  fontFamily ??= getComputedStyle(document.body).fontFamily;
  // Emphasis would try to lighten a colour that is a CSS variable.
  const still = { emphasis: { disabled: true }, progressive: 0, cursor: "inherit" };
  const series = (option.series as SeriesOption[]).map((each) => ({ ...each, ...still }) as SeriesOption);
  return { ...option, series, animation: false, textStyle: { fontFamily } };
}

/** Keeps a drawing as large as an element, on screen and on paper, and tells what is where. */
export class Surface {
  private readonly chart: ECharts;
  // It reports after one layout for all the charts, and before they are painted. Measuring would force one for each.
  private readonly observer = new ResizeObserver(([entry]) => this.fit(entry!.contentRect));
  private readonly printing = matchMedia("print");
  private drawing?: Drawing;
  private size: Size = { width: 0, height: 0 };
  private hovered?: Target;

  constructor(private readonly host: HTMLElement) {
    this.chart = init(host, null, { renderer: "svg", ...this.size });
    this.chart.on("mousemove", ({ dataIndex, seriesIndex }) => {
      this.hovered = { index: dataIndex, series: seriesIndex };
    });
    this.chart.on("mouseout", () => (this.hovered = undefined));
    this.observer.observe(host);
    this.printing.onchange = () => this.fit(host.getBoundingClientRect());
  }

  draw(drawing: Drawing): void {
    this.drawing = drawing;
    if (this.size.width > 0) this.chart.setOption(stillOption(drawing.option(this.size)), { notMerge: true });
  }

  /** At a point of the window. */
  targetAt(x: number, y: number): Target | undefined {
    const bands = this.drawing?.bands;
    if (!bands) return this.hovered;
    const { left, top } = this.host.getBoundingClientRect();
    if (bands === "x" && !this.chart.containPixel("grid", [x - left, y - top])) return undefined;
    return { index: this.bandAt(x, y), series: this.hovered?.series };
  }

  bandAt(x: number, y: number): number {
    const { left, top } = this.host.getBoundingClientRect();
    return this.chart.convertFromPixel(this.bandAxis(), this.drawing?.bands === "x" ? x - left : y - top);
  }

  /** Where the bands between these two start, and how far they reach, in pixels. */
  spanOf(one: number, other: number): [start: number, length: number] {
    const step = Math.max(1, this.centreOf(1) - this.centreOf(0));
    return [this.centreOf(Math.min(one, other)) - step / 2, step * (Math.abs(other - one) + 1)];
  }

  /** Scrolls to a band, and gives a point of the window that is on it. Without bands, that is the middle. */
  reveal(index: number): { x: number; y: number } {
    const bands = this.drawing?.bands;
    const x = bands === "x" ? this.centreOf(index) : this.size.width / 2;
    const y = bands === "y" ? this.centreOf(index) : this.size.height / 3;
    const scroller = this.host.closest("[tabindex]")!;
    if (bands === "y") scroller.scrollTop = y - scroller.clientHeight / 2;
    const { left, top } = this.host.getBoundingClientRect();
    return { x: left + x, y: top + y };
  }

  dispose(): void {
    this.observer.disconnect();
    this.printing.onchange = null;
    // These two empty the element through innerHTML, which the content security policy forbids.
    const empty = () => this.host.replaceChildren();
    Object.assign(this.chart.getZr().painter, { clear: empty, dispose: empty });
    this.chart.dispose();
  }

  private centreOf(index: number): number {
    return this.chart.convertToPixel(this.bandAxis(), index);
  }

  private bandAxis() {
    return this.drawing?.bands === "y" ? { yAxisIndex: 0 } : { xAxisIndex: 0 };
  }

  private fit({ width, height }: Size): void {
    if (this.size.width > 0) this.chart.clear();
    this.size = { width, height };
    this.chart.resize(this.size);
    // Where a browser prints without telling the page its new size, the picture is scaled.
    this.host.querySelector("svg")?.setAttribute("viewBox", `0 0 ${width} ${height}`);
    if (this.drawing) this.draw(this.drawing);
  }
}
