import js from "@eslint/js";
import globals from "globals";

const TRANSLATED = "CallExpression[callee.name=/^(_|ngettext|pgettext)$/]";

export default [
  { ignores: [".venv", "build", "src/daywise/web/templates"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-unused-vars": ["error", { argsIgnorePattern: "^_.", ignoreRestSiblings: true }],
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Use h()." })),
      ],
      "no-restricted-syntax": [
        "error",
        { selector: `${TRANSLATED}[arguments.0.type!=Literal]`, message: "Babel extracts only plain strings." },
        { selector: `TemplateLiteral ${TRANSLATED}`, message: "Translate whole sentences, with placeholders." },
        { selector: `BinaryExpression[operator='+'] > ${TRANSLATED}`, message: "Translate whole sentences." },
      ],
    },
  },
];
