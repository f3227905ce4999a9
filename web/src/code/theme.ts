import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

// The tokens are inherited through the shadow root, so one theme serves light and dark.

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.definition(tags.propertyName)], color: "var(--accent-text)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.special(tags.string), color: "var(--text)" },
  { tag: [tags.number, tags.bool, tags.null, tags.typeName], color: "var(--warning)" },
  { tag: [tags.comment, tags.punctuation, tags.meta], color: "var(--text-muted)" },
]);

const looks = EditorView.theme({
  "&": { height: "100%", color: "var(--text)", fontSize: "13px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--font-code)", lineHeight: "20px" },
  ".cm-content": { padding: "5px 0", caretColor: "var(--text)" },
  ".cm-line": { padding: "0 9px" },
  ".cm-line[data-fault]": { background: "var(--danger-soft)", boxShadow: "inset 2px 0 var(--danger)" },
  ".cm-line[data-fault]::after": {
    content: "attr(data-fault)",
    display: "block",
    whiteSpace: "pre-line",
    color: "var(--danger)",
    font: "12.5px/20px var(--font)",
  },
  ".cm-gutters": { border: "none", background: "none", color: "var(--text-muted)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "32px", padding: "0 2px 0 8px", fontSize: "12px" },
  ".cm-placeholder": { color: "var(--text-muted)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--accent-soft)" },
  "&.cm-focused .cm-nonmatchingBracket": { background: "var(--danger-soft)" },
  ".cm-tooltip": {
    padding: "4px",
    border: "1px solid var(--border)",
    borderRadius: "var(--radius)",
    background: "var(--surface)",
    boxShadow: "var(--shadow-raised)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { maxHeight: "240px", fontFamily: "var(--font-code)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "4px 8px", borderRadius: "4px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
    background: "var(--accent-soft)",
    color: "var(--text)",
  },
  ".cm-completionMatchedText": { color: "var(--accent-text)", fontWeight: "600", textDecoration: "none" },
  ".cm-completionDetail": { marginLeft: "12px", color: "var(--text-muted)", font: "12px var(--font)" },
});

export const theme = [looks, syntaxHighlighting(colours)];
