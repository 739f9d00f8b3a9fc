import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./globals.css";
import latinFont from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2";
import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactElement, ReactNode } from "react";
import { preload } from "react-dom";
import { EnterOnce } from "./_ui/enter-once";
import { KeepFocus } from "./_ui/focus/keep-focus";
import { THEME_COOKIE, themeOf } from "./_ui/theme";
import { TooltipProvider } from "./_ui/tooltip";

export const metadata: Metadata = {
  title: { default: "Runglass", template: "%s · Runglass" },
  icons: { icon: "/icon.svg" },
  robots: { index: false, follow: false },
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactElement> {
  // A cookie, so that the first paint has the right theme with no inline script.
  const theme = themeOf((await cookies()).get(THEME_COOKIE)?.value);
  // Otherwise the page is laid out and painted in a stand-in font, and then all over again.
  preload(latinFont, { as: "font", type: "font/woff2", crossOrigin: "" });
  return (
    <html lang="en" data-theme={theme}>
      <head>
        {/* One frame with the whole page comes sooner than several with parts of it. */}
        <link rel="expect" href="#page-end" blocking="render" />
      </head>
      <body>
        <TooltipProvider>{children}</TooltipProvider>
        <EnterOnce />
        <KeepFocus />
        <span id="page-end" hidden />
      </body>
    </html>
  );
}
