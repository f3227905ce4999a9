import { ApiError } from "../api/client";
import { defineMessages } from "../i18n/language";

const usual = defineMessages("Something went wrong", "出现错误");

const headings = defineMessages<Record<ApiError["code"], string>>(
  {
    unreachable: "The server cannot be reached",
    invalid_request: "This was not accepted",
    unauthenticated: "You are not signed in",
    forbidden: "You may not do this",
    not_found: "Not found",
    method_not_allowed: usual.en,
    conflict: "This conflicts with another change",
    data_version_gone: "The data has changed",
    too_large: "This is too large",
    overloaded: "Too many requests just now",
    cancelled: "Cancelled",
    invalid_project: "There is a fault in a definition",
    invalid_data: "There is a fault in the data",
    out_of_resources: "The server has run out of room",
    internal: usual.en,
    unavailable: "Not available just now",
    timed_out: "This took too long",
  },
  {
    unreachable: "无法连接服务器",
    invalid_request: "请求未被接受",
    unauthenticated: "未登录",
    forbidden: "您无权执行此操作",
    not_found: "未找到",
    method_not_allowed: usual["zh-CN"],
    conflict: "与其他修改冲突",
    data_version_gone: "数据已更新",
    too_large: "内容过大",
    overloaded: "请求过多，请稍后再试",
    cancelled: "已取消",
    invalid_project: "定义有误",
    invalid_data: "数据有误",
    out_of_resources: "服务器资源不足",
    internal: usual["zh-CN"],
    unavailable: "暂时不可用",
    timed_out: "请求超时",
  },
);

/** For a code from a log, which another version may have written. */
export const headingOfCode = (code: string, language: keyof typeof usual): string =>
  (headings[language] as Partial<Record<string, string>>)[code] ?? code;

/** The kind of failure, in the user's language. The server's own message, in English, names the cause. */
export const headingOf = (error: Error, language: keyof typeof usual): string =>
  error instanceof ApiError ? headings[language][error.code] : usual[language];
