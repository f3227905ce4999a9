import { defineMessages } from "../i18n/language";

export const messages = defineMessages(
  {
    table: "Pivot table",
    expand: (group: string) => `Expand ${group}`,
    collapse: (group: string) => `Collapse ${group}`,
    expandAll: "Expand all",
    collapseAll: "Collapse all",
    sortBy: (column: string) => `Sort by ${column}`,
    openRows: "Show the rows",
    empty: "No data",
    tooLargeToPrint: (columns: number, lines: number) =>
      `At most ${columns} columns and ${lines} lines can be printed. Collapse groups, add a filter, or export.`,
  },
  {
    table: "透视表",
    expand: (group) => `展开 ${group}`,
    collapse: (group) => `收起 ${group}`,
    expandAll: "全部展开",
    collapseAll: "全部收起",
    sortBy: (column) => `按 ${column} 排序`,
    openRows: "查看明细",
    empty: "暂无数据",
    tooLargeToPrint: (columns, lines) =>
      `最多可打印 ${columns} 列、${lines} 行。请收起分组、添加筛选条件，或改用导出。`,
  },
);
