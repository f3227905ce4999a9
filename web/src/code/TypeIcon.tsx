import { Braces, Calendar, Clock, Hash, SquareFunction, ToggleLeft, Type } from "lucide-react";
import type { FieldType } from "../api/types";
import { isDated, isNumeric } from "../values/types";

/** What has no type is computed. */
export function TypeIcon({ type }: { type?: FieldType }) {
  if (type === undefined) return <SquareFunction className="muted" />;
  if (isNumeric(type)) return <Hash className="muted" />;
  if (isDated(type)) return <Calendar className="muted" />;
  const Icon = { string: Type, time: Clock, boolean: ToggleLeft }[type as string] ?? Braces;
  return <Icon className="muted" />;
}
