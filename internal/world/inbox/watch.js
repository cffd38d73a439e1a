setInterval(async () => {
  const answer = await fetch(location.href, { method: "HEAD" }).catch(() => null);
  if (answer?.ok && answer.headers.get("Inbox-Messages") !== document.body.dataset.messages) location.reload();
}, 1000);
