// What a person has entered in an open game and not yet sent. It stays in this browser.

const PREFIX = "accord-draft-";

// A browser may forbid storage, or have none left. A draft then lasts until the page is reloaded.
function attempt(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export const draftOf = (game) => attempt((storage) => JSON.parse(storage.getItem(PREFIX + game))) ?? {};

export const keepDraft = (game, draft) => attempt((storage) => storage.setItem(PREFIX + game, JSON.stringify(draft)));

export const dropDraft = (game) => attempt((storage) => storage.removeItem(PREFIX + game));

export function dropDraftsExcept(games) {
  const kept = attempt(Object.keys)?.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  kept?.filter((game) => !games.includes(game)).forEach(dropDraft);
}
