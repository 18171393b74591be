import js from '@eslint/js'
import reactHooks from 'eslint-plugin-react-hooks'
import { defineConfig, globalIgnores } from 'eslint/config'
import typescript from 'typescript-eslint'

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
    },
  },
  {
    files: ['src/canvas/kinds/**', 'src/canvas/inspector/{fields,lists,GateSections,ModelSection}.tsx'],
    rules: {
      'no-restricted-imports': ['error', { name: '../code/CodeEditor', message: 'Use CodeInput, which says why.' }],
    },
  },
)
