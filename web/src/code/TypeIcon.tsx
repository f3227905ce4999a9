import { SquareFunction } from "lucide-react";
import { createElement } from "react";
import type { FieldType } from "../api/types";
import { iconOfType } from "../values/icons";

/** What has no type is computed. */
export const TypeIcon = ({ type, className = "muted" }: { type?: FieldType; className?: string }) =>
  createElement(type ? iconOfType(type) : SquareFunction, { className });
