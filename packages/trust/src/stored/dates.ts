// Dates as people type them. One that names no time zone is in UTC, the same on every machine.

export const DAY_MS = 86_400_000;

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const TIME =
  /(?:t|,? |, ?| at )(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([ap]m)?(?: (\d{4}))? ?(?:z|utc|gmt)? ?(?:([+-])(\d\d?):?(\d\d)?)?$/;

type Day = [year: number, month: number, day: number];

/** A bare day as `2026-12-20`, an instant in UTC as ISO 8601 spells it; or why it is neither. */
export function readDate(typed: string): { date: string } | { problem: string } {
  const text = typed.trim().toLowerCase().replace(/\s+/g, " ").replace(WEEKDAY, "");
  const time = TIME.exec(text);
  // git puts the year after the time.
  const dayText = time ? `${text.slice(0, time.index)} ${time[6] ?? ""}` : text;
  const readings = new Set(readingsOf(dayText).flatMap((day) => midnightOf(day) ?? []));
  if (readings.size > 1) return { problem: "could have the day or the month first" };

  const [midnight] = readings;
  const elapsed = time ? sinceMidnight(time) : 0;
  if (midnight === undefined || elapsed === null) return { problem: "is not a date" };
  const instant = new Date(midnight + elapsed).toISOString();
  return { date: time ? instant : dayOf(instant) };
}

export function dayOf(timestamp: string): string {
  return timestamp.slice(0, 10);
}

/** A bare day lasts to its end. */
export function hasPassed(date: string, now: Date): boolean {
  return date === dayOf(date) ? date < dayOf(now.toISOString()) : Date.parse(date) < now.getTime();
}

/** The last day that ends by this date, to the second. */
export function lastWholeDayOf(date: string): string {
  return date === dayOf(date)
    ? date
    : dayOf(new Date(Date.parse(date) + 1000 - DAY_MS).toISOString());
}

export function compareDates(left: string, right: string): number {
  return (Date.parse(left) || 0) - (Date.parse(right) || 0);
}

function readingsOf(text: string): Day[] {
  const parts = text
    .replace(/^(\d{4})(\d\d)(\d\d) ?$/, "$1-$2-$3")
    .replace(/(?<=\d)(st|nd|rd|th)\b/, "")
    .split(/[-/., ]+/)
    .filter(Boolean);
  if (parts.length !== 3) return [];
  const [first, second, third] = parts.map(numberOf) as Day;
  const [yearAt, monthAt] = [/^\d{4}$/, /^[a-z]/].map((form) =>
    parts.findIndex((part) => form.test(part)),
  );
  if (yearAt === 0) return monthAt === 2 ? [] : [[first, second, third]];
  if (yearAt !== 2) return [];

  const dayFirst: Day = [third, second, first];
  const monthFirst: Day = [third, first, second];
  if (monthAt === 0) return [monthFirst];
  // Nobody who writes dots puts the month first.
  return monthAt === 1 || text.includes(".") ? [dayFirst] : [dayFirst, monthFirst];
}

function numberOf(part: string): number {
  return /^\d+$/.test(part) ? Number(part) : MONTHS.indexOf(part.slice(0, 3)) + 1;
}

/** Null for a day that the calendar lacks, which `Date` would carry into the next month. */
function midnightOf([year, month, day]: Day): number | null {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = date.getUTCFullYear() === year && date.getUTCMonth() === month - 1;
  return exists ? date.getTime() : null;
}

function sinceMidnight(time: RegExpExecArray): number | null {
  const [, hour, minute, second = 0, fraction = 0, half, , sign, zoneHour = 0, zoneMinute = 0] =
    time;
  const hours = half ? (Number(hour) % 12) + (half === "pm" ? 12 : 0) : Number(hour);
  if (Number(hour) > (half ? 12 : 24) || Number(minute) > 59 || Number(second) > 60) return null;
  const offset = (Number(zoneHour) * 60 + Number(zoneMinute)) * (sign === "-" ? -1 : 1);
  const seconds = (hours * 60 + Number(minute) - offset) * 60 + Number(`${second}.${fraction}`);
  return Math.round(seconds * 1000);
}
