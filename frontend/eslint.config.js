import js from '@eslint/js'
import reactHooks from 'eslint-plugin-react-hooks'
import { defineConfig, globalIgnores } from 'eslint/config'
import typescript from 'typescript-eslint'

/** The parts of src/, each of which imports only those before it. */
const parts = `i18n theme router api places ui actions settings start steps roles schedules team inbox deliver canvas
  workflows runs assistant board usage shell`.split(/\s+/)

const importsOf = (part, files, ...patterns) => ({
  files,
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^@/(?!(${parts.slice(0, parts.indexOf(part)).join('|')})(/|$))`,
            message: `It must come before ${part} in eslint.config.js.`,
          },
          ...patterns,
        ],
      },
    ],
  },
})

export default defineConfig(
  globalIgnores(['dist', 'wailsjs', 'test-results']),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ['src/**'],
    plugins: { 'react-hooks': reactHooks },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
      eqeqeq: ['error', 'smart'],
      // Where one of these lacks its import, the window's own would stand in.
      'no-restricted-globals': ['error', 'open', 'close', 'confirm', 'name', 'status', 'event', 'focus', 'stop', 'top'],
    },
  },
  parts.map((part) => importsOf(part, [`src/${part}/**`])),
  importsOf(
    'canvas',
    [
      'src/canvas/kinds/**',
      'src/canvas/inspector/{fields,layout,lists,subject,GateSections,Isolation,ModelSection,RoleField}.*',
    ],
    { regex: '/CodeEditor$', message: 'Use CodeInput, which says why.' },
    { regex: '/graph/(?!nodes$|types$)', message: 'That imports the kinds, so they cannot import it.' },
  ),
  {
    files: ['src/{canvas,runs,steps,workflows}/**'],
    ignores: ['**/*.test.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            'BinaryExpression[left.property.name="kind"][left.object.name=/^(node|step|loop|seed)$/][right.type="Literal"]',
          message: 'Let the kind declare it: see Kind in canvas/kinds/kind.ts.',
        },
      ],
    },
  },
)
