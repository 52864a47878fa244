// Coordinates as people type and paste them.

const NUMBER = String.raw`\d+(?:\.\d+)?`;
const PARTS = String.raw`(${NUMBER})(?:\s*[°º](?:\s*(${NUMBER})\s*['′’](?:\s*(${NUMBER})\s*(?:["″”]|''))?)?)?`;
const ANGLE = String.raw`([-+]?)${PARTS}\s*([NSEW]?)`;
const PAIR = new RegExp(String.raw`^${ANGLE}(?:\s*[,;/]\s*|\s+)${ANGLE}$`);

/** Whether a text has only what coordinates are written with, and so is no name.
 * @param {string} text */
export const looksNumeric = (text) =>
  /\d/.test(text) && /^[-−–+\d\s.,;/()°º'′’"″”NSEW]+$/i.test(text);

/** @param {string[]} parts */
function angle([sign, whole, minutes = "0", seconds = "0", side]) {
  const size = Number(whole) + Number(minutes) / 60 + Number(seconds) / 3600;
  const isSound = Number(minutes) < 60 && Number(seconds) < 60 && !(sign && side);
  const isNegative = sign === "-" || side === "S" || side === "W";
  return { value: isSound ? (isNegative ? -size : size) : Number.NaN, side };
}

/**
 * The point in "-17.45, 35.03", "-17,45; 35,03" or "17°27′S 35°2′E", or else what is wrong.
 * @param {string} typed
 * @returns {Located | string}
 */
export function parsePoint(typed) {
  const plain = typed.toUpperCase().replace(/[−–]/g, "-").replace(/[()]/g, "").trim();
  // A comma between digits is a decimal one only where something else parts the two numbers.
  const hasDecimalCommas = !plain.includes(".") && /[;/\s]/.test(plain);
  const found = PAIR.exec(hasDecimalCommas ? plain.replace(/(?<=\d),(?=\d)/g, ".") : plain);
  if (!found)
    return "Write the latitude and then the longitude, as in -17.45, 35.03 or 17°27′S 35°2′E.";
  const angles = [angle(found.slice(1, 6)), angle(found.slice(6))];
  const [lat, lon] =
    /[EW]/.test(angles[0].side) && /[NS]/.test(angles[1].side) ? angles.reverse() : angles;
  if (/[EW]/.test(lat.side) || /[NS]/.test(lon.side) || Number.isNaN(lat.value + lon.value)) {
    return "Give one latitude and one longitude, each with a sign or a letter but not both, and minutes under 60.";
  }
  if (Math.abs(lat.value) > 90) return "The latitude comes first, and lies between -90 and 90.";
  if (Math.abs(lon.value) > 180) return "A longitude lies between -180 and 180.";
  return { lat: lat.value, lon: lon.value };
}
