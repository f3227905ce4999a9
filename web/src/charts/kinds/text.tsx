import styles from "./text.module.css";

const starts = { h3: /^#{1,6}\s+/, ul: /^[-*]\s+/, ol: /^\d+[.)]\s+/ };

interface Block {
  tag: keyof typeof starts | "p";
  lines: string[];
  /** The number of a numbered list's first item. */
  start: number;
}

function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  for (const line of text.split("\n").map((each) => each.trim())) {
    const tag = (["h3", "ul", "ol"] as const).find((each) => starts[each].test(line)) ?? "p";
    if (line === "" || open?.tag !== tag || tag === "h3") open = undefined;
    if (line === "") continue;
    if (!open) blocks.push((open = { tag, lines: [], start: parseInt(line) }));
    open.lines.push(tag === "p" ? line : line.replace(starts[tag], ""));
  }
  return blocks;
}

function TextBlock({ tag: Tag, lines, start }: Block) {
  if (Tag === "p" || Tag === "h3") return <Tag>{lines.join("\n")}</Tag>;
  const items = lines.map((line, place) => <li key={place}>{line}</li>);
  return Tag === "ol" ? <ol start={start}>{items}</ol> : <ul>{items}</ul>;
}

/** Paragraphs, `#` headings, and lists of `-` or `1.`. Everything else is shown as it is written. */
export function TextView({ text }: { text: string }) {
  return (
    <div className={styles.text} tabIndex={0}>
      {blocksOf(text).map((block, place) => (
        <TextBlock key={place} {...block} />
      ))}
    </div>
  );
}
