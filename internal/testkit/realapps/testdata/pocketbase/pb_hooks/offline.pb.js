// No mail leaves, and no storage elsewhere can be switched on.
onMailerSend(() => {})
onSettingsUpdateRequest((e) => {
  if (e.newSettings.s3.enabled || e.newSettings.backups.s3.enabled || e.newSettings.smtp.enabled) {
    throw new BadRequestError('This server may not call other hosts.')
  }
  e.next()
})
