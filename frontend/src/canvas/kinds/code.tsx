import { Code } from 'lucide-react'
import { t } from '@/i18n'
import { ChoiceField, CodeField, FlagField } from '../inspector/fields'
import { Main, Section } from '../inspector/layout'
import { MapField, secretHint } from '../inspector/lists'
import { useNode } from '../inspector/subject'
import { codeOr, type Kind } from './kind'

/** Code that gives its input as its output. */
const starter = (language?: string) => (language === 'shell' ? 'cat' : 'return input')

export const codeKind: Kind = {
  name: 'code',
  icon: Code,
  group: 'work',
  label: () => t('Code'),
  hint: () => t('Runs TypeScript, Python or a shell script.'),
  words: 'javascript script',
  fresh: { code: starter() },
  summary: (node) => codeOr(node.code, t('No code yet')),
  scripted: true,
  Fields,
}

function Fields() {
  const [node] = useNode()
  const language = node.language === 'python' || node.language === 'shell' ? node.language : 'typescript'
  const hint =
    language === 'shell'
      ? t('The input comes on stdin, and what it prints is the output.')
      : t('A function’s body. It sees input, inputs, nodes and state, and returns the output.')
  return (
    <>
      <Main>
        <ChoiceField
          name="language"
          label={t('Language')}
          along={(next) => (node.code === starter(language) ? { code: starter(next) } : {})}
          options={[
            { value: 'typescript', label: 'TypeScript' },
            { value: 'python', label: 'Python' },
            { value: 'shell', label: t('Shell') },
          ]}
        />
        <CodeField name="code" label={t('Code')} language={language} lines={[10, 22]} hint={hint} />
        <FlagField name="network" label={t('May use the network')} />
      </Main>
      <Section title={t('Environment')} fields={['env']} open={Boolean(node.env)}>
        <MapField name="env" label={t('Variables')} addLabel={t('Add a variable')} hint={secretHint()} />
      </Section>
    </>
  )
}
