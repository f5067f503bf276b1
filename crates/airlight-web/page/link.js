// The settings in the page's address. They are only ever a preset's name and numbers.

/** @typedef {{ scene: string, shares: Map<string, number>, pose: number[] }} Settings */

/**
 * @param {string[]} controls
 * @returns {Settings}
 */
export function readLink(controls) {
  const given = new URLSearchParams(location.hash.slice(1));
  /** @type {[string, number][]} */
  const shares = controls.map((name) => [name, Number.parseFloat(given.get(name) ?? "")]);
  return {
    scene: given.get("scene") ?? "",
    shares: new Map(shares.filter(([, share]) => Number.isFinite(share))),
    pose: given.get("at")?.split(/[_,]/).map(Number.parseFloat) ?? [],
  };
}

/**
 * @param {Settings} settings
 * @returns {void}
 */
export function writeLink({ scene, shares, pose }) {
  const given = new URLSearchParams({ scene });
  for (const [name, share] of shares) given.set(name, String(Number(share.toFixed(4))));
  if (pose.length > 0) given.set("at", pose.map((number) => Number(number.toFixed(2))).join("_"));
  // Browsers refuse a page that does this too often.
  if (location.hash !== `#${given}`) history.replaceState(null, "", `#${given}`);
}
