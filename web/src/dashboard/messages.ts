import { defineMessages } from "../i18n/language";

export const messages = defineMessages(
  {
    reset: "Reset",
    refresh: "Refresh",
    print: "Print",
    picked: "Picked on charts",
    openRows: "Show the rows behind it",
    notNarrowed: (names: string[]) => `Not filtered by ${names.join(", ")}`,
    changed: "The dashboard was published anew just now.",
  },
  {
    reset: "重置",
    refresh: "刷新",
    print: "打印",
    picked: "在图表中选中",
    openRows: "查看明细",
    notNarrowed: (names) => `未按${names.join("、")}筛选`,
    changed: "仪表板刚刚重新发布。",
  },
);
