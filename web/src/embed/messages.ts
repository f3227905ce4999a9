import { defineMessages } from "../i18n/language";

export const messages = defineMessages(
  {
    noToken: "This view needs a new token",
    noTokenHint: "Its token is missing or has expired. Reload the page that it is a part of.",
    noSubject: "This address names no dashboard or report",
  },
  {
    noToken: "此视图需要新的令牌",
    noTokenHint: "令牌缺失或已过期，请重新加载所在页面。",
    noSubject: "此地址未指定仪表板或报表",
  },
);
