import { ChartNoAxesCombined } from "lucide-react";
import type { ChartData, Subject } from "../data";
import type { ChartKind } from "../kind";
import { drawPlot } from "../plot";
import { isEarlier, needsOwnAxis } from "../series";

/** A lone measure's change, share or earlier value becomes the line. */
const subjectsIn = ({ subjects }: ChartData): Subject[] =>
  subjects.length > 1
    ? subjects
    : [subjects[0]!, ...subjects[0]!.remarks].map((measure) => ({ ...measure, remarks: [] }));

/** The first measure is bars. The others are lines, on the right axis unless they suit only the left. */
export const combined: ChartKind = {
  icon: ChartNoAxesCombined,
  dimensions: [1, 1],
  measures: [1, Infinity],
  misfit: ({ measures, remarks }) => measures + remarks < 2 && "needsTwoMeasures",
  merit: ({ hasTime, measures }) => (hasTime && measures === 2 ? 10 : 5),
  draw: (data) => {
    const subjects = subjectsIn(data);
    const isLikeBars = (subject: Subject, place: number) =>
      place === 0 || (data.subjects.length === 1 && isEarlier(subject));
    const right = subjects.find((subject, place) => !isLikeBars(subject, place));
    const isOnRight = (subject: Subject, place: number) =>
      !isLikeBars(subject, place) &&
      (!needsOwnAxis(data.rows, right!, subject) || needsOwnAxis(data.rows, subjects[0]!, subject));
    return drawPlot(data, {
      subjects,
      marks: (place) => (place === 0 ? "bar" : "line"),
      isOnRight: (place) => isOnRight(subjects[place]!, place),
    });
  },
};
