import { create } from 'zustand'

export const useConnecting = create(() => false)

/** Opens the ConnectModelDialog over whatever is showing. */
export const connectModel = () => useConnecting.setState(true, true)
