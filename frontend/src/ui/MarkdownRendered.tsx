import type { MouseEvent, ReactNode } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { desktop } from '@/api'
import { t } from '@/i18n'

function OutsideLink({ href, children }: { href?: string; children?: ReactNode }) {
  if (!href || !/^(https?:\/\/|mailto:)/i.test(href)) return <span>{children}</span>
  const open = (event: MouseEvent) => {
    event.preventDefault()
    desktop.openURL(href)
  }
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer" draggable={false} onClick={open}>
      {children}
    </a>
  )
}

/** A text's own levels would break the outline of the page around it. They still set the size. */
function headingOf(Tag: `h${1 | 2 | 3 | 4 | 5 | 6}`) {
  return ({ children }: { children?: ReactNode }) => <Tag aria-level={2}>{children}</Tag>
}

const components: Components = {
  ...Object.fromEntries((['h1', 'h2', 'h3', 'h4', 'h5', 'h6'] as const).map((tag) => [tag, headingOf(tag)])),
  a: OutsideLink,
  img: ({ src, alt }) => <OutsideLink href={src}>{alt ? t('Image: {{alt}}', { alt }) : t('Image')}</OutsideLink>,
}

export default function MarkdownRendered({ text }: { text: string }) {
  return (
    <ReactMarkdown remarkPlugins={[remarkGfm]} components={components}>
      {text}
    </ReactMarkdown>
  )
}
