// The journeys of BenchmarkTwentyJourneys, for Playwright Test.
const { test, expect } = require("@playwright/test");

test.describe.configure({ mode: "parallel" });
test.use({
  baseURL: process.env.SHOP_URL,
  viewport: { width: 1440, height: 950 },
  launchOptions: { executablePath: process.env.SHOP_BROWSER },
});

for (let n = 1; n <= 20; n++) {
  test(`journey ${n}`, async ({ page }, info) => {
    const control = (role, name, row) =>
      (row ? page.locator("li, tr").filter({ hasText: row }) : page).getByRole(role, { name, exact: true });
    const steps = [
      () => page.goto("/"),
      () => control("button", "Add to cart", "Red mug").click(),
      () => control("link", "Continue shopping").click(),
      () => control("button", "Add to cart", "Blue mug").click(),
      () => control("button", "Remove", "Red mug").click(),
      () => control("link", "Continue shopping").click(),
      () => control("button", "Add to cart", "Green mug").click(),
      () => control("link", "Check out").click(),
      () => page.getByLabel("Name").fill("Buyer"),
      () => page.getByLabel("Address").fill("1 Example Road"),
      () => control("button", "Place order").click(),
    ];
    for (const [i, step] of steps.entries()) {
      await step();
      if (process.env.SHOP_FRAMES !== "all") continue;
      await page.waitForLoadState(); // or a screenshot can fail in mid-navigation
      await page.screenshot({ path: info.outputPath(`step-${i}.png`) });
    }
    await expect(page.locator("body")).toContainText("Order confirmed");
  });
}
