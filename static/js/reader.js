document.querySelector("mark")?.scrollIntoView({ block: "center" });
