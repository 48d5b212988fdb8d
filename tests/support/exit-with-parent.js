// Preloaded into DSH: it shuts down in order once the test lets go of it or dies. Windows has no signal for that.
process.on('disconnect', () => process.emit('SIGTERM'))
process.channel?.unref()
