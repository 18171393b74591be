import { lazy, memo, Suspense, useState } from 'react'
import { t, useLanguage } from '@/i18n'
import { Button } from './Button'
import { cn } from './cn'
import { formatCount } from './format'
import { LongText } from './LongText'
import { pageEnd } from './markdownPages'

const Rendered = memo(lazy(() => import('./MarkdownRendered')))

/** Untrusted Markdown: HTML stays text, no image loads, and links open outside Troupe. */
export const Markdown = memo(function Markdown({ text, className }: { text: string; className?: string }) {
  useLanguage()
  const [shown, setShown] = useState(1)
  const pages: string[] = []
  let at = 0
  for (let end = pageEnd(text, 0); end > at && pages.length < shown; end = pageEnd(text, at)) {
    pages.push(text.slice(at, end))
    at = end
  }
  return (
    <div className={cn('markdown', className)}>
      <Suspense fallback={<p>{pages[0]}</p>}>
        {pages.map((page, index) => (
          <Rendered key={index} text={page} />
        ))}
      </Suspense>
      {at < text.length &&
        (pages.length < shown ? (
          <LongText text={text.slice(at)} />
        ) : (
          <Button size="sm" className="my-1 flex" onClick={() => setShown(shown + 1)}>
            {t('Show more ({{left}} characters left)', { left: formatCount(text.length - at) })}
          </Button>
        ))}
    </div>
  )
})
