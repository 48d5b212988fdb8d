import { afterAll, afterEach } from 'vitest'
import { cleanUp, cleanUpTest } from './cleanup.js'

afterEach(cleanUpTest)
afterAll(cleanUp)
