import capsule from './capsule/capsule.css'
import cards from './cards/cards.css'
import filmstrip from './panel/filmstrip.css'
import panel from './panel/panel.css'
import picture from './panel/picture.css'
import settings from './settings/settings.css'
import skills from './skills/skills.css'
import layers from './ui/layers.css'
import ui from './ui/ui.css'

/** Adds the plugin's style sheet to DSH's page, until the returned function is called. */
export function addStyles(): () => void {
  const style = document.createElement('style')
  style.textContent = [ui, layers, capsule, panel, picture, filmstrip, cards, settings, skills].join('\n')
  document.head.append(style)
  return () => style.remove()
}
