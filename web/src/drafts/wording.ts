import { defineMessages, type Language } from "../i18n/language";
import { titleOf } from "./differences";
import { isMap } from "./documents";

// Documents' keys and paths, in words for those who never see the YAML.

const keyWords = defineMessages<Record<string, string>>(
  {
    access: "Access",
    change: "Shown as",
    chart: "Chart",
    columns: "Column",
    count: "How many",
    criteria: "Filter",
    criteriaFields: "Filter field",
    decimals: "Decimals",
    default: "Default",
    descending: "Descending",
    dimension: "Dimension",
    dimensions: "Dimension",
    fieldId: "Field",
    filters: "Filter",
    format: "Number format",
    formats: "Number format",
    from: "Dataset",
    grain: "Period",
    joins: "Join",
    label: "Title",
    layout: "Place and size",
    limit: "Most rows",
    measures: "Measure",
    model: "Model",
    name: "Name",
    operator: "Test",
    orderBy: "Sort",
    prefix: "Prefix",
    rolling: "Rolling",
    share: "Share",
    shift: "Compared with",
    sql: "Formula",
    style: "Style",
    suffix: "Suffix",
    text: "Text",
    tiles: "Tile",
    time: "Time",
    toDate: "To date",
    top: "Top values",
    totals: "Totals",
    values: "Value",
    where: "Condition",
  },
  {
    access: "访问权限",
    change: "显示为",
    chart: "图表",
    columns: "列",
    count: "数量",
    criteria: "筛选",
    criteriaFields: "筛选字段",
    decimals: "小数位数",
    default: "默认值",
    descending: "降序",
    dimension: "维度",
    dimensions: "维度",
    fieldId: "字段",
    filters: "筛选",
    format: "数字格式",
    formats: "数字格式",
    from: "数据集",
    grain: "时间粒度",
    joins: "关联",
    label: "标题",
    layout: "位置与大小",
    limit: "最多行数",
    measures: "指标",
    model: "模型",
    name: "名称",
    operator: "运算",
    orderBy: "排序",
    prefix: "前缀",
    rolling: "滚动",
    share: "占比",
    shift: "对比基期",
    sql: "公式",
    style: "样式",
    suffix: "后缀",
    text: "文本",
    tiles: "图块",
    time: "时间",
    toDate: "累计",
    top: "前几项",
    totals: "合计",
    values: "值",
    where: "条件",
  },
);

function wordFor(key: string, language: Language): string {
  return Object.hasOwn(keyWords[language], key) ? keyWords[language][key]! : key;
}

/** `tiles[1].measures[0]` is “Tile 2 (Channels) › Measure 1”, with the titles that `document` has. */
export function pathInWords(path: string, language: Language, document?: unknown): string {
  let node = document;
  const steps = path.split(".").map((step, depth) => {
    const [, key = step, place] = /^(.*)\[(\d+)\]$/.exec(step) ?? [];
    node = isMap(node) ? node[key] : undefined;
    if (place === undefined) return wordFor(key, language);
    node = Array.isArray(node) ? node[Number(place)] : undefined;
    const title = depth === 0 && isMap(node) && titleOf(node);
    return `${wordFor(key, language)} ${Number(place) + 1}${title ? ` (${title})` : ""}`;
  });
  return steps.join(" › ");
}

export function valueInWords(value: unknown, language: Language, isNested = false): string {
  if (Array.isArray(value)) return value.map((item) => valueInWords(item, language, true)).join(", ");
  if (!isMap(value)) return typeof value === "string" ? value : JSON.stringify(value);
  const text = Object.entries(value)
    .filter(([key, item]) => key !== "layout" && item !== undefined)
    .map(([key, item]) => `${wordFor(key, language)}: ${valueInWords(item, language, true)}`)
    .join("; ");
  return isNested ? `(${text})` : text;
}
