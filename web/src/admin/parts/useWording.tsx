import { useMe } from "../../app/session";
import { useLanguage } from "../../i18n/language";
import { formatMilliseconds, formatMoment } from "../../values/moments";
import { formatNumber } from "../../values/numbers";

const byteUnits = ["B", "KB", "MB", "GB", "TB", "PB"];

/** Counts, sizes and times, in the user's language and the project's zone. */
export function useWording() {
  const language = useLanguage();
  const zone = useMe()!.timeZone;
  return {
    zone,
    count: (value: number | string) => formatNumber(value, language),
    duration: (milliseconds: number) => formatMilliseconds(milliseconds, language),
    momentText: (instant: string) => formatMoment(instant, zone),
    /** Where no other text names the zone. */
    zonedMoment: (instant: string) => `${formatMoment(instant, zone)} (${zone})`,
    moment: (instant: string) => <time dateTime={instant}>{formatMoment(instant, zone)}</time>,
    /** In powers of 1,000, as the settings are. */
    size: (bytes: number) => {
      const power = Math.min(Math.floor((String(bytes).length - 1) / 3), byteUnits.length - 1);
      const figure = (bytes / 1000 ** power).toLocaleString(language, { maximumSignificantDigits: 3 });
      return `${figure} ${byteUnits[power]}`;
    },
  };
}
