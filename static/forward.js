// While a review is its paper's only current one, its permanent address leads on to the paper's page.
location.replace(document.querySelector("#onward").href + location.hash);
