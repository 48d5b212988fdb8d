const LONGEST_MS = 1000
/** A change of colour or shadow hides nothing. */
const MOVES = /opacity|transform|translate|scale|height|width|top|left|right|bottom|margin|visibility|clip|grid/i

/**
 * Takes the short transitions that began since a moment to their end, where waiting would have found them.
 * Returns whether there were any: their end events fire with the next frame, and the page may then do more.
 */
export function skipAnimations(since: number): boolean {
  const running = document.getAnimations().filter((animation) => changesWhatShows(animation, since))
  for (const animation of running) animation.finish()
  return running.length > 0
}

function changesWhatShows(animation: Animation, since: number): boolean {
  const { effect, startTime, playState, playbackRate, timeline } = animation
  if (playState !== 'running' || playbackRate === 0 || timeline !== document.timeline) return false
  if (!(effect instanceof KeyframeEffect) || effect.pseudoElement || !effect.target) return false
  if (startTime !== null && Number(startTime) < since - 20) return false
  if (Number(effect.getComputedTiming().endTime) > LONGEST_MS) return false
  if (animation instanceof CSSTransition && /width|height/.test(animation.transitionProperty)) return true
  return (
    matters(effect.target) && effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => MOVES.test(name)))
  )
}

/** A ripple or a spinning arrow holds nothing to read, and is too small to cover anything. */
function matters(element: Element): boolean {
  return element.textContent.trim() !== '' || element.getBoundingClientRect().width > innerWidth / 2
}
