import { Braces, Calendar, Clock, Hash, ToggleLeft, Type, type LucideIcon } from "lucide-react";
import type { FieldType } from "../api/types";
import { isDated, isNumeric } from "./types";

export function iconOfType(type: FieldType): LucideIcon {
  if (isNumeric(type)) return Hash;
  if (isDated(type)) return Calendar;
  return { string: Type, time: Clock, boolean: ToggleLeft }[type as string] ?? Braces;
}
