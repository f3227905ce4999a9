import {
  Document,
  isMap as isYamlMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from "yaml";
import { isMap } from "../../drafts/documents";
import type { Problem } from "../../drafts/resources";
import { type Keys } from "./nodes";

// As the server reads it: every scalar is text, but for null.
const options = { schema: "failsafe", customTags: ["null" as const] };

export interface YamlFault {
  line: number;
  /** Missing if it is sound YAML, but no set of keys. */
  message?: string;
}

export function readYaml(text: string): { document: Keys } | { fault: YamlFault } {
  const parsed = parseDocument(text, options);
  const [error] = [...parsed.errors, ...parsed.warnings];
  if (error)
    return { fault: { line: error.linePos?.[0].line ?? 1, message: error.message.split(" at line ")[0] } };
  try {
    // Through JSON, as it will be sent: that refuses an anchor that holds itself.
    const document: unknown = JSON.parse(JSON.stringify(parsed.toJS()));
    return isMap(document) ? { document } : { fault: { line: 1 } };
  } catch (thrown) {
    return { fault: { line: 1, message: (thrown as Error).message.split("\n")[0] } };
  }
}

/** Where the deepest part of the path that is there starts. */
function offsetOf(node: unknown, [step, ...rest]: string[]): number | undefined {
  const pair = isYamlMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
  const item = isSeq(node) ? node.items[Number(step)] : undefined;
  const start = pair?.key ?? item;
  return isNode(start) ? (offsetOf(pair?.value ?? item, rest) ?? start.range?.[0]) : undefined;
}

/** The messages for each line. A problem with a key that is missing goes to what should hold it. */
export function problemsByLine(text: string, problems: Problem[]): Map<number, string> {
  const lineCounter = new LineCounter();
  const { contents } = parseDocument(text, { ...options, lineCounter });
  const messages = new Map<number, string>();
  for (const { path, message } of problems) {
    const { line } = lineCounter.linePos(offsetOf(contents, path.split(/[.[\]]+/)) ?? 0);
    messages.set(line, messages.has(line) ? `${messages.get(line)}\n${message}` : message);
  }
  return messages;
}

/** A short set of keys goes on one line, as people write them. */
export function writeYaml(document: Keys): string {
  const written = new Document(document, { ...options, aliasDuplicateObjects: false });
  visit(written, {
    // A control may have given a number.
    Scalar: (_, scalar) => {
      if (typeof scalar.value === "number" || typeof scalar.value === "boolean")
        scalar.value = String(scalar.value);
    },
    Map: (_, map, path) => {
      const text = JSON.stringify(map);
      const isShort = text.length < 90 && !text.includes("\\n");
      map.flow = path.length > 1 && isShort && map.items.every(({ value }) => isScalar(value));
    },
  });
  return written.toString({ lineWidth: 0, flowCollectionPadding: false });
}
