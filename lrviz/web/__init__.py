"""Web pages that replay Scenes in a browser. `resources/web/types.d.ts` describes their data."""
