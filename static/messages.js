// The messages of scripts, in the site's language. The build puts the catalogue before this file, as
// `reviewdigestCatalogue`, and both before site.js. Each message's id is its English text.
"use strict";
{
  const { language, messages, pluralForms } = globalThis.reviewdigestCatalogue;
  const isEnglish = language.split("-")[0] === "en";
  const untranslated = new Set();

  const number = (value) => value.toLocaleString(language);

  function filled(translation, english, values) {
    const text = (translation ?? english).replace(/%(?:\((\w+)\)s|%)/g, (_, name) => (name ? values[name] : "%"));
    if (!translation && !isEnglish) untranslated.add(text);
    return text;
  }

  globalThis.gettext = (message, values = {}) => filled(messages[message]?.[0], message, values);

  globalThis.ngettext = (one, many, num, values = {}) => {
    const form = pluralForms[num < 200 ? num : 100 + (num % 100)];
    return filled(messages[one]?.[form], num === 1 ? one : many, { num: number(num), ...values });
  };

  /** Puts a message into an element, and marks it if it has fallen back to English. */
  globalThis.say = (element, text) => {
    element.textContent = text;
    if (untranslated.has(text)) element.lang = "en";
    else element.removeAttribute("lang");
    return element;
  };
}
