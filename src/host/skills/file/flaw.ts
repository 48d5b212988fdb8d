import { messageOf } from '../../../cdp/errors.ts'

/** Why a skill file cannot be used. The model reads the message, and the person who wrote the file may need Chinese. */
export class Flaw extends Error {
  readonly chinese: string

  constructor(english: string, chinese: string) {
    super(english)
    this.chinese = chinese
  }

  /** A library's or the system's own words stay as they are. */
  static of(error: unknown): Flaw {
    return error instanceof Flaw ? error : new Flaw(messageOf(error), messageOf(error))
  }

  at(place: string, placeInChinese: string): Flaw {
    return new Flaw(`${place}: ${this.message}`, `${placeInChinese}：${this.chinese}`)
  }

  atLine(line: number): Flaw {
    return this.at(`line ${line}`, `第 ${line} 行`)
  }
}
