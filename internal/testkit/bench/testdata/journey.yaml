# The journey of BenchmarkTwentyJourneys, for the command. SHOP_URL is replaced.
schema: humanish.lab.v2
id: journey
subject: {source: app-url, appUrl: SHOP_URL}
scenario: {mode: live}
actors:
  - type: scripted-browser
    stopWhen: {any: [{textIncludes: Order confirmed}]}
    steps:
      - {action: goto, path: /}
      - {action: click, role: button, name: Add to cart, within: Red mug}
      - {action: click, role: link, name: Continue shopping}
      - {action: click, role: button, name: Add to cart, within: Blue mug}
      - {action: click, role: button, name: Remove, within: Red mug}
      - {action: click, role: link, name: Continue shopping}
      - {action: click, role: button, name: Add to cart, within: Green mug}
      - {action: click, role: link, name: Check out}
      - {action: fill, field: Name, value: Buyer}
      - {action: fill, field: Address, value: 1 Example Road}
      - {action: click, role: button, name: Place order}
