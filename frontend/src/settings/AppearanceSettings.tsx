import { Monitor, Moon, Sun } from 'lucide-react'
import { chooseLanguage, type LanguageChoice, t, useLanguageChoice } from '@/i18n'
import { type ThemeChoice, useThemeChoice } from '@/theme'
import { RadioCards } from '@/ui'
import { Section } from './parts'

export function AppearanceSettings() {
  const { choice } = useThemeChoice()
  const language = useLanguageChoice().choice
  const icon = 'mt-0.5 text-muted'
  return (
    <>
      <Section title={t('Appearance')} hint={t('Follow the system, or stay light or dark.')}>
        <RadioCards<ThemeChoice>
          label={t('Theme')}
          className="grid-cols-3"
          value={choice}
          onChange={(choice) => useThemeChoice.setState({ choice })}
          options={[
            { value: 'system', label: t('System'), icon: <Monitor className={icon} /> },
            { value: 'light', label: t('Light'), icon: <Sun className={icon} /> },
            { value: 'dark', label: t('Dark'), icon: <Moon className={icon} /> },
          ]}
        />
      </Section>
      <Section
        title={t('Interface language')}
        hint={t('Also for notifications, templates and the built-in roles that you have not edited.')}
      >
        <RadioCards<LanguageChoice>
          label={t('Interface language')}
          className="grid-cols-3"
          value={language}
          onChange={chooseLanguage}
          options={[
            { value: 'system', label: t('The system’s language') },
            { value: 'en', label: 'English' },
            { value: 'zh', label: '简体中文' },
          ]}
        />
      </Section>
    </>
  )
}
