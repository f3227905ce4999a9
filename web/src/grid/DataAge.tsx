import { useEffect, useState } from "react";
import { useMe } from "../app/session";
import { useLanguage, useMessages } from "../i18n/language";
import { formatMoment } from "../values/moments";
import { messages } from "./messages";
import { useIsPrinting } from "./Printed";

const minutesIn = [
  ["day", 24 * 60],
  ["hour", 60],
  ["minute", 1],
] as const;

/** An age, which is right in every zone. Paper is read later, so it gets the time. */
export function DataAge({ asOf }: { asOf: string }) {
  const t = useMessages(messages);
  const language = useLanguage();
  const zone = useMe()?.timeZone ?? "UTC";
  const moment = `${formatMoment(asOf, zone)} (${zone})`;
  const isPrinting = useIsPrinting();
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 30_000);
    return () => clearInterval(timer);
  }, []);
  const minutes = (now - Date.parse(asOf)) / 60_000;
  const unit = minutesIn.find(([, size]) => minutes >= size);
  const age = unit && new Intl.RelativeTimeFormat(language).format(-Math.floor(minutes / unit[1]), unit[0]);
  return (
    <time className="muted" dateTime={asOf} title={moment}>
      {t.dataAge(isPrinting ? moment : (age ?? t.justNow))}
    </time>
  );
}
