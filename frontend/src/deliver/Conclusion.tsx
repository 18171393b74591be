import { t } from '@/i18n'
import { Badge, type Tone } from '@/ui'

/** What acceptance made of a criterion. */
export function Conclusion({ of }: { of: string }) {
  const looks: Record<string, [Tone, string]> = {
    met: ['ok', t('Met')],
    'not met': ['danger', t('Not met')],
    unverified: ['warn', t('Unverified')],
  }
  const [tone, label] = (Object.hasOwn(looks, of) && looks[of]) || ['neutral', of]
  return <Badge tone={tone}>{label}</Badge>
}
