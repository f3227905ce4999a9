import type { Grain } from "../api/types";
import { defineMessages } from "../i18n/language";

const counted = (count: number, grain: Grain): string => `${count} ${grain}${count === 1 ? "" : "s"}`;

const units = { hour: "小时", day: "天", week: "周", month: "个月", quarter: "个季度", year: "年" };
const present = { hour: "本小时", day: "本日", week: "本周", month: "本月", quarter: "本季", year: "本年" };
const ends = {
  hour: "上小时末",
  day: "上日",
  week: "上周末",
  month: "上月末",
  quarter: "上季末",
  year: "上年末",
};

export const messages = defineMessages(
  {
    comma: ", ",
    before: (count: number, grain: Grain) => `${counted(count, grain)} before`,
    endOfPrevious: (grain: Grain) => `end of previous ${grain}`,
    toDate: (grain: Grain) => `${grain} to date`,
    rolling: (count: number, grain: Grain) => `rolling ${counted(count, grain)}`,
    difference: (earlier: string) => `change from ${earlier}`,
    relative: (earlier: string) => `% change from ${earlier}`,
    changes: { difference: "Change", relative: "% change" },
    share: "share",
    byGrain: (label: string, grain: string) => `${label} (${grain.toLowerCase()})`,
    emptyText: "(empty text)",
  },
  {
    comma: "，",
    before: (count, grain) => (count === 1 && grain === "year" ? "上年同期" : `${count} ${units[grain]}前`),
    endOfPrevious: (grain) => ends[grain],
    toDate: (grain) => `${present[grain]}累计`,
    rolling: (count, grain) => `滚动 ${count} ${units[grain]}`,
    difference: (earlier) => `较${earlier}增减`,
    relative: (earlier) => `较${earlier}增幅`,
    changes: { difference: "增减", relative: "增幅" },
    share: "占比",
    byGrain: (label, grain) => `${label}（${grain}）`,
    emptyText: "（空文本）",
  },
);
