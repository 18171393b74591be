import { type ComponentType, useEffect, useState } from 'react'
import { Loading } from './States'

/** A component whose code is fetched on first use, or by its `load`. React's `lazy` would hold it back for 300 ms. */
export function later<Props extends object>(fetch: () => Promise<ComponentType<Props>>) {
  let loaded: ComponentType<Props> | undefined
  const load = async () => (loaded = await fetch())
  function Later(props: Props) {
    const [{ Shown, error }, setState] = useState<{ Shown?: ComponentType<Props>; error?: unknown }>({ Shown: loaded })
    useEffect(() => {
      if (Shown) return
      load().then(
        (Shown) => setState({ Shown }),
        (error: unknown) => setState({ error }),
      )
    }, [Shown])
    if (error) throw error
    return Shown ? <Shown {...props} /> : <Loading />
  }
  return Object.assign(Later, { load })
}
