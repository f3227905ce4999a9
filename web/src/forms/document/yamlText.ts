import { Document, isScalar, parseDocument, visit } from "yaml";
import { isMap } from "../../drafts/documents";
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
