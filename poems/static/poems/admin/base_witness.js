// In the import preview, shows the text of the base witness that the editor picks.

for (const section of document.querySelectorAll(".import__poem")) {
  const choice = section.querySelector("select[name$='base_witness']");
  const verse = section.querySelector("textarea");
  if (choice instanceof HTMLSelectElement && verse) {
    const texts = JSON.parse(section.querySelector("script[type='application/json']")?.textContent ?? "{}");
    choice.addEventListener("change", () => {
      verse.value = texts[choice.value];
      verse.dispatchEvent(new Event("input", { bubbles: true }));
    });
  }
}
